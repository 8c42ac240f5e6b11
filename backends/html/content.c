#include "backends/html/content.h"

#include "runtime/phrase.h"

enum { MAX_RULES_OF_A_MISS = 50 };

static json_t *settings_json(const RuleSystem *system) {
    json_t *settings = json_array();
    LIST_FOR_EACH (const Setting, setting, &system->settings)
        settings =
            json_push(settings, json_pack("[s, o]", setting->name,
                                          setting->value ? json_lenient_string(setting->value)
                                                         : json_null()));
    return settings;
}

static json_t *training_json(const Training *training) {
    if (!training)
        return json_null();
    return json_pack("{s:o, s:i, s:i, s:i, s:s?}", "files", json_strings(&training->files), "rows",
                     (int)training->rows, "validatedRows", (int)training->validated_rows,
                     "givenRules", (int)training->given_rules, "excuse", training->excuse);
}

// A missed example is about all the evidence for its answer. In a large system those lists would be
// most of the page, so the long ones are left out.
static json_t *findings_json(Content *content) {
    Review review = *content->review;
    Survey *misses = &review.surveys[FINDING_UNCLASSIFIED];
    misses->listed.items =
        pool_copy(&content->pool, misses->listed.items, misses->listed.count, sizeof(Finding));
    LIST_FOR_EACH (Finding, miss, &misses->listed)
        if (miss->rules.count > MAX_RULES_OF_A_MISS)
            miss->rules.count = 0;
    return review_json(&review, content->system);
}

static json_t *gather(Content *content) {
    const RuleSystem *system = content->system;
    const Dossier *dossier = &content->emission->dossier;
    json_t *root = json_pack(
        "{s:o, s:s, s:o, s:o, s:o, s:o, s:o, s:o}", "title",
        json_lenient_string(content->emission->stem), "version", CHARADE_VERSION, "source",
        json_lenient_string(dossier->source), "training", training_json(dossier->training), "goals",
        json_indexes(system->goals.items, system->goals.count), "settings", settings_json(system),
        "notes", json_strings(&system->notes), "review", findings_json(content));
    phrase_controls(&content->text, system);
    root = json_put(root, "controls", take_text(content));
    root = json_put(root, "attributes", attributes_json(content));
    root = json_put(root, "sample", sample_json(content));
    root = json_put(root, "examples", rows_json(content));
    json_t *conditions = json_array();
    root = json_put(root, "rules", rules_json(content, conditions));
    root = json_put(root, "conditions", conditions);
    root = json_put(root, "scorecards", scorecards_json(content));
    root = json_put(root, "measurements", measurements_json(content));
    return json_put(root, "effects", effects_json(content));
}

json_t *report_content(const Emission *emission) {
    const Examples *examples = emission->examples;
    Content content = {emission, emission->system, emission->dossier.review,
                       .examples = examples && examples->count ? examples : NULL};
    json_t *root = NULL;
    content.shown = system_mentions(content.system, &content.pool);
    if (content.shown) {
        LIST_FOR_EACH (const uint32_t, goal, &content.system->goals)
            content.shown[*goal] = true;
        root = gather(&content);
    }
    if (content.pool.failed || content.text.failed) {
        json_decref(root);
        root = NULL;
    }
    pool_free(&content.pool);
    text_free(&content.text);
    return root;
}
