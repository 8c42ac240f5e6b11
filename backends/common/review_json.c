#include "backends/common/review_json.h"

#include "support/text.h"

json_t *json_lenient_string(const char *text) {
    json_t *string = json_string(text);
    if (string)
        return string;
    Text ascii = {0};
    for (; *text; text++)
        text_add_bytes(&ascii, *text & 0x80 ? "?" : text, 1);
    string = ascii.failed ? NULL : json_string(text_string(&ascii));
    text_free(&ascii);
    return string;
}

json_t *json_index(uint32_t index) {
    return index == NO_INDEX ? json_null() : json_integer(index);
}

static json_t *finding_json(const Finding *finding, const RuleSystem *system) {
    json_t *rules = json_array();
    LIST_FOR_EACH (const uint32_t, rule, &finding->rules)
        rules = json_push(rules, json_string(system->rules.items[*rule].name));
    const char *rule = finding->rule == NO_INDEX ? NULL : system->rules.items[finding->rule].name;
    return json_pack("{s:o, s:s?, s:o, s:o}", "text", json_lenient_string(finding->text), "rule",
                     rule, "rules", rules, "example", json_index(finding->example));
}

static json_t *survey_json(const Survey *survey, const RuleSystem *system) {
    static const char *const extents[] = {"whole", "cut", "skipped"};
    json_t *listed = json_array();
    LIST_FOR_EACH (const Finding, finding, &survey->listed)
        listed = json_push(listed, finding_json(finding, system));
    return json_pack("{s:s, s:s, s:I, s:s, s:s?, s:o}", "kind", survey->key, "title", survey->title,
                     "count", (json_int_t)survey->count, "search", extents[survey->extent],
                     "remark", survey->remark, "listed", listed);
}

static json_t *property_json(const char *name, bool claimed, Property property) {
    return json_pack("{s:s, s:b, s:s, s:s?}", "name", name, "claimed", claimed, "verdict",
                     verdict_text(property.verdict), "remark", property.remark);
}

json_t *review_json(const Review *review, const RuleSystem *system) {
    json_t *properties = json_array(), *findings = json_array();
    for (unsigned i = 0; i < CLAIM_COUNT; i++)
        properties = json_push(properties, property_json(claim_name(i), system->claims >> i & 1,
                                                         review->properties[i]));
    if (review->monotone.verdict != VERDICT_UNCHECKED)
        properties = json_push(properties, property_json("monotone", true, review->monotone));
    for (uint32_t kind = 0; kind < FINDING_KIND_COUNT; kind++)
        if (review->surveys[kind].extent != EXTENT_IRRELEVANT)
            findings = json_push(findings, survey_json(&review->surveys[kind], system));
    return json_pack("{s:b, s:o, s:o}", "passed", !review->failed, "properties", properties,
                     "findings", findings);
}
