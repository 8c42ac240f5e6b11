// Firmware that checks its own configuration. board.h and board.c come from
//     charade learn board.charade -o board.c
// and BOARD_WITH_NAMES must be defined, for the names of the rules.
#include "board.h"

#include <stdio.h>

static void validate(const char *name, const board_case *configuration) {
    board_result result;
    board_run(configuration, &result);
    printf("%s: %s", name, result.conflict ? "breaks" : "valid");
    for (size_t rule = 0; rule < BOARD_RULE_COUNT; rule++)
        if (board_fired(&result, rule))
            printf(" %s", board_rule_names[rule]);
    printf("\n");
}

int main(void) {
    board_case tracker;
    board_init(&tracker);
    tracker.chip = BOARD_CHIP_M4;
    tracker.radio = BOARD_RADIO_BLE;
    tracker.battery = BOARD_BATTERY_TRUE;
    tracker.clock_mhz = 80;
    validate("with ble", &tracker);
    tracker.radio = BOARD_RADIO_WIFI;
    validate("with wifi", &tracker);
    return 0;
}
