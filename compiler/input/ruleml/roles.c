// Finds what a case is, and gathers the facts of each.
//
// A variable that is never compared joins the places where it stands into a role, such as "the
// customer". A case is one individual in each role. No rule may have two variables in one role, so
// on the facts of one case each atom is an attribute, and chaining derives what the logic does.
#include "compiler/input/ruleml/translator.h"

enum { MAX_ARGUMENTS = 100, MAX_ROLES = 8 }; // of an atom; of a fact

typedef struct Occurrence {
    const XmlElement *variable;
    uint32_t rule;
    bool like_value; // it stands where values do, so only another place can give it a role
    bool concluded;  // somewhere in the rule
} Occurrence;

// A variable's name.
typedef struct Sighting {
    uint32_t compared_in, concluded_in, seen_in; // the latest such rules
    Place *place;
} Sighting;

typedef struct CaseSurvey {
    Translator *translator;
    uint32_t rule, roles;
    bool concluding;
    LIST(Occurrence) occurrences;
    Map variables; // of Sighting
    Map slots;     // of Place *, the latest with that name
} CaseSurvey;

typedef struct Case {
    Statement example;
    const char *parts[MAX_ROLES]; // a role and its individual; sorted
    uint32_t part_count;
    bool is_part; // of another
} Case;

static Place *root_of(Place *place) {
    for (; place->joined; place = place->joined)
        place->joined = place->joined->joined ? place->joined->joined : place->joined;
    return place;
}

static void make_role(CaseSurvey *survey, Place *place) {
    place = root_of(place);
    place->role = place->role ? place->role : ++survey->roles;
}

static Sighting *sighting_of(CaseSurvey *survey, const XmlElement *variable) {
    return map_entry(survey->translator, &survey->variables, variable->text, sizeof(Sighting));
}

RelationShape *predicate_of(Translator *translator, const XmlElement *atom) {
    Pool *pool = &translator->tree.pool;
    const char *name = name_in(translator, &translator->relations, header_of(atom, TAG_REL));
    // `p()`, `p(case)` and `p(case, true)` are one attribute.
    const char *key =
        atom->count > 2 ? pool_format(pool, "%s" JOINT "%u", name, atom->count) : name;
    RelationShape *predicate =
        map_entry(translator, &translator->predicates, key, sizeof *predicate);
    if (predicate && !predicate->places)
        *predicate = (RelationShape){key, name, .places = POOL_NEW(pool, Place, atom->count + 3)};
    return predicate && predicate->places ? predicate : NULL;
}

static Place *place_of_slot(CaseSurvey *survey, RelationShape *predicate, const XmlElement *key) {
    Translator *translator = survey->translator;
    const char *name = name_in(translator, &translator->relations, key);
    Place *place = map_entry(translator, &predicate->slots, name, sizeof *place);
    Place **namesake = map_entry(translator, &survey->slots, name, sizeof(Place *));
    if (!place || !namesake)
        return NULL;
    if (*namesake && *namesake != place)
        (*namesake)->is_ambiguous = place->is_ambiguous = true;
    place->slot = name;
    return *namesake = place;
}

// Afterwards its operands include its oid and the fillers of its slots, and each has a place.
static bool survey_atom(CaseSurvey *survey, XmlElement *atom, bool outright) {
    Translator *translator = survey->translator;
    RelationShape *predicate = predicate_of(translator, atom);
    if (!predicate || atom->count > MAX_ARGUMENTS)
        return refuse(translator, atom, "it has over %d arguments", MAX_ARGUMENTS);
    predicate->arity = atom->count > predicate->arity ? atom->count : predicate->arity;
    XmlElement **link = &atom->first;
    for (Place *place = predicate->places + 1; *link; link = &(*link)->next)
        (*link)->place = place++;
    FOR_EACH_ELEMENT (edge, atom->header) {
        if (edge->tag != TAG_SLOT && edge->tag != TAG_OID)
            continue;
        if (edge->tag == TAG_SLOT && edge->first->tag == TAG_VAR)
            return refuse(translator, edge->first, "a slot is named by a constant");
        XmlElement *term = *link = edge->tag == TAG_OID ? edge->first : edge->first->next;
        link = &term->next;
        term->place = edge->tag == TAG_OID ? predicate->places
                                           : place_of_slot(survey, predicate, edge->first);
        if (!term->place)
            return false;
    }
    const bool declared = is_declared(translator, predicate->identity) ||
                          after(header_of(atom, TAG_REL)->iri, OWN_NAMESPACE);
    if (declared)
        make_role(survey, &predicate->places[1]);
    const XmlElement *oid = header_of(atom, TAG_OID);
    const bool has_subject = atom->count || (oid && oid->first->tag == TAG_VAR);
    FOR_EACH_ELEMENT (term, atom->first) {
        const bool second = atom->count == 2 && term->place == &predicate->places[2];
        const Occurrence occurrence = {term, survey->rule,
                                       .like_value = second || (term->place->slot && has_subject)};
        predicate->in_rules |= !outright || term->tag == TAG_VAR;
        term->place->is_value |= term->place->slot || type_of(term, false) != TYPE_NAME;
        if (term->tag != TAG_VAR || (declared && second))
            continue;
        Sighting *sighting = sighting_of(survey, term);
        if (!sighting || !LIST_PUSH(&translator->tree.pool, &survey->occurrences, occurrence))
            return false;
        if (survey->concluding)
            sighting->concluded_in = survey->rule;
    }
    return true;
}

// `outright` unless something other than Neg stands around it.
static bool survey_formula(CaseSurvey *survey, XmlElement *formula, bool outright) {
    const bool compares = comparison_of(survey->translator, formula) != OP_UNKNOWN;
    if (formula->tag == TAG_ATOM && !compares)
        return survey_atom(survey, formula, outright);
    for (XmlElement *inner = formula->first; inner; inner = inner->next) {
        Sighting *sighting = compares && inner->tag == TAG_VAR ? sighting_of(survey, inner) : NULL;
        if (sighting)
            sighting->compared_in = survey->rule;
        if (formula->tag == TAG_IMPLIES)
            survey->concluding = !inner->next;
        if (!survey_formula(survey, inner, outright && formula->tag == TAG_NEG))
            return false;
    }
    return true;
}

static void join_places(CaseSurvey *survey, Occurrence *occurrence) {
    const XmlElement *variable = occurrence->variable;
    Sighting *sighting = sighting_of(survey, variable);
    if (!sighting || sighting->compared_in == occurrence->rule) {
        variable->place->is_value = true;
        return;
    }
    Place *root = root_of(variable->place);
    Place *earlier =
        sighting->seen_in == occurrence->rule && *variable->text ? root_of(sighting->place) : root;
    if (earlier != root)
        earlier->joined = root;
    if (!occurrence->like_value || earlier->role)
        make_role(survey, root);
    occurrence->concluded = sighting->concluded_in == occurrence->rule;
    sighting->seen_in = occurrence->rule;
    sighting->place = root;
}

// Whether some rule has several roles. If none has, all roles are one.
static bool check_roles(CaseSurvey *survey) {
    Translator *translator = survey->translator;
    const Occurrence *latest = NULL;
    bool several = false;
    LIST_FOR_EACH (const Occurrence, occurrence, &survey->occurrences) {
        const XmlElement *variable = occurrence->variable;
        Place *root = root_of(variable->place);
        if (!root->role || is_hopeless(translator))
            continue;
        const char *name = root->rule == occurrence->rule ? root->variable : NULL;
        if (name && (!*name || strcmp(name, variable->text) != 0))
            (void)refuse(translator, variable,
                         "a rule is about one case, but the rules use '%s' and '%s' in one place",
                         name, variable->text);
        else if (occurrence->like_value && !occurrence->concluded)
            (void)refuse(translator, variable,
                         "a rule is about one case, and this leads to another");
        else if (!name && !several && latest && latest->rule == occurrence->rule) {
            several = true;
            report_warning(translator->diagnostics, word_at(translator, variable, NULL).where,
                           "'%s' and '%s' are read as parts of one case, so a relation between "
                           "them is true or false of it",
                           latest->variable->text, variable->text);
        }
        root->rule = occurrence->rule;
        root->variable = variable->text;
        latest = occurrence;
    }
    return several;
}

// Besides slots and what is compared, the one argument that has no role is a value.
static void settle_places(CaseSurvey *survey, RelationShape *predicate, bool several_roles) {
    if (!predicate->in_rules && (predicate->arity || predicate->slots.entries.count))
        make_role(survey, &predicate->places[predicate->arity != 0]);
    MAP_FOR_EACH (Place, slot, &predicate->slots)
        slot->role = several_roles ? root_of(slot)->role : root_of(slot)->role != 0;
    Place *other = NULL;
    uint32_t roles = 0, others = 0;
    for (uint32_t i = 0; i <= predicate->arity; i++) {
        Place *place = &predicate->places[i];
        place->role = several_roles ? root_of(place)->role : root_of(place)->role != 0;
        roles += place->role != 0;
        others += i && !place->role;
        other = i && !place->role ? place : other;
    }
    if (other && roles && others == 1 && !predicate->slots.entries.count)
        other->is_value = true;
}

bool find_roles(Translator *translator) {
    CaseSurvey survey = {.translator = translator};
    bool sound = true;
    LIST_FOR_EACH (XmlElement *, formula, &translator->formulas) {
        const uint32_t first = survey.occurrences.count;
        survey.rule++;
        survey.concluding = true;
        sound &= !is_hopeless(translator) && survey_formula(&survey, *formula, true);
        for (uint32_t i = first; i < survey.occurrences.count; i++)
            join_places(&survey, &survey.occurrences.items[i]);
    }
    const bool several = sound && check_roles(&survey);
    for (uint32_t i = 0; sound && i < translator->predicates.entries.count; i++)
        settle_places(&survey, translator->predicates.entries.items[i], several);
    return sound && is_sound(translator);
}

static const char *key_of(Translator *translator, const Case *whole, uint32_t chosen) {
    const char *key = "";
    for (uint32_t i = 0; i < whole->part_count; i++)
        key = chosen >> i & 1 ? concatenate(translator, key, JOINT, whole->parts[i]) : key;
    return translator->tree.pool.failed ? NULL : key;
}

static bool add_part(Translator *translator, Case *named, uint32_t role, const XmlElement *term) {
    const char *name = name_in(translator, &translator->individuals, term);
    const char *part = pool_format(&translator->tree.pool, "%u %s", role, name);
    if (!part || named->part_count == MAX_ROLES)
        return refuse(translator, term, "a case has at most %d parts", MAX_ROLES);
    FOR_EACH_ELEMENT (other, term->next)
        if (other->place && other->place->role == role && strcmp(other->text, term->text) != 0)
            return refuse(translator, other, "a fact is about one case, and this is a second");
    uint32_t at = named->part_count++;
    for (; at && strcmp(named->parts[at - 1], part) > 0; at--)
        named->parts[at] = named->parts[at - 1];
    named->parts[at] = part;
    const char *before = named->example.name.text;
    named->example.name.text = before ? concatenate(translator, before, ", ", name) : name;
    return true;
}

ClauseList *facts_of(Translator *translator, const XmlElement *atom) {
    const Word name = word_at(translator, atom, NULL);
    Case named = {.example = {STATEMENT_EXAMPLE, name.where, name, .facts = {0}}};
    FOR_EACH_ELEMENT (term, atom->first) {
        const uint32_t role = term->place ? term->place->role : term == atom->first;
        if (role && !add_part(translator, &named, role, term))
            return NULL;
    }
    // Slots that name nobody are a case of their own.
    const char *key = named.part_count ? key_of(translator, &named, UINT32_MAX)
                                       : pool_format(&translator->tree.pool, "%u",
                                                     translator->cases.entries.count);
    Case *found = map_entry(translator, &translator->cases, key, sizeof *found);
    if (found && !found->example.where.line)
        *found = named;
    return found ? &found->example.facts : NULL;
}

// A fact about some of a case's individuals is a fact of that case, and not of one of its own.
void add_examples(Translator *translator) {
    Pool *pool = &translator->tree.pool;
    for (uint32_t size = MAX_ROLES + 1; size--;)
        MAP_FOR_EACH (Case, whole, &translator->cases) {
            if (whole->part_count != size || whole->is_part)
                continue;
            for (uint32_t chosen = 1; chosen + 1 < 1U << size; chosen++) {
                Case *part =
                    map_entry(translator, &translator->cases, key_of(translator, whole, chosen), 0);
                for (uint32_t i = 0; part && i < part->example.facts.count; i++)
                    (void)LIST_PUSH(pool, &whole->example.facts, part->example.facts.items[i]);
                if (part)
                    part->is_part = true;
            }
            (void)LIST_PUSH(pool, &translator->tree.statements, whole->example);
        }
    translator->cases = (Map){0};
}
