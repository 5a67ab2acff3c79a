//! Rules that go by a name. Case and punctuation do not matter in one.

pub(super) const GENERATIONS: &str = "a multi-state Generations rule";
pub(super) const LARGER_THAN_LIFE: &str = "a Larger than Life rule";
const RULE_TABLE: &str = "a multi-state rule table";
const VON_NEUMANN: &str = "one of von Neumann's multi-state automata (JvN)";

const TWO_STATE: &[(&str, &str)] = &[
    ("Life", "B3/S23"),
    ("Conway", "B3/S23"),
    ("Conway's Life", "B3/S23"),
    ("Game of Life", "B3/S23"),
    ("Conway's Game of Life", "B3/S23"),
    ("2x2", "B36/S125"),
    ("34 Life", "B34/S34"),
    ("Amoeba", "B357/S1358"),
    ("Anneal", "B4678/S35678"),
    ("AntiLife", "B0123478/S01234678"),
    ("Assimilation", "B345/S4567"),
    ("Coagulations", "B378/S235678"),
    ("Coral", "B3/S45678"),
    ("DayNight", "B3678/S34678"),
    ("Day and Night", "B3678/S34678"),
    ("Diamoeba", "B35678/S5678"),
    ("DotLife", "B3/S023"),
    ("DryLife", "B37/S23"),
    ("EightLife", "B3/S238"),
    ("Flock", "B3/S12"),
    ("Fredkin", "B1357/S02468"),
    ("Gnarl", "B1/S1"),
    ("HighLife", "B36/S23"),
    ("HoneyLife", "B38/S238"),
    ("Just Friends", "B2-a/S12"),
    ("Life without Death", "B3/S012345678"),
    ("Live Free or Die", "B2/S0"),
    ("LongLife", "B345/S5"),
    ("LowDeath", "B368/S238"),
    ("Maze", "B3/S12345"),
    ("Mazectric", "B3/S1234"),
    ("Morley", "B368/S245"),
    ("Move", "B368/S245"),
    ("Pedestrian Life", "B38/S23"),
    ("Persian Rug", "B234/S"),
    ("Pseudo Life", "B357/S238"),
    ("Replicator", "B1357/S1357"),
    ("Seeds", "B2/S"),
    ("Serviettes", "B234/S"),
    ("Stains", "B3678/S235678"),
    ("tlife", "B3/S2-i34q"),
    ("Vote", "B5678/S45678"),
    ("Walled Cities", "B45678/S2345"),
];

const OTHER_FAMILIES: &[(&str, &str)] = &[
    ("Brian's Brain", GENERATIONS),
    ("Star Wars", GENERATIONS),
    ("Bosco", LARGER_THAN_LIFE),
    ("Bugs", LARGER_THAN_LIFE),
    ("JvN29", VON_NEUMANN),
    ("Nobili32", VON_NEUMANN),
    ("Hutton32", VON_NEUMANN),
    ("Codd", RULE_TABLE),
    ("Immigration", RULE_TABLE),
    ("Langton's Ant", RULE_TABLE),
    ("Langton's Loops", RULE_TABLE),
    ("QuadLife", RULE_TABLE),
    ("StateInvestigator", RULE_TABLE),
    ("WireWorld", RULE_TABLE),
];

fn key(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|symbol| symbol.is_alphanumeric()).map(|symbol| symbol.to_ascii_lowercase())
}

fn find(names: &[(&str, &'static str)], name: &str) -> Option<&'static str> {
    names.iter().find(|(known, _)| key(known).eq(key(name))).map(|&(_, meaning)| meaning)
}

/// The spelling of the rule with this name.
pub(super) fn two_state(name: &str) -> Option<&'static str> {
    find(TWO_STATE, name)
}

/// What kind of rule has this name, for those that cannot be run.
pub(super) fn other_family(name: &str) -> Option<&'static str> {
    find(OTHER_FAMILIES, name)
}

/// Why a name that is in neither list is refused.
pub(super) fn unknown(name: &str) -> String {
    let name: String = key(name).collect();
    let distance = |known| strsim::damerau_levenshtein(&key(known).collect::<String>(), &name);
    let nearest =
        TWO_STATE.iter().map(|(known, spelling)| (distance(known), known, spelling)).min();
    match nearest {
        Some((distance, known, spelling)) if distance <= (name.len() / 4).min(2) => {
            format!("no rule has this name; did you mean {known} ({spelling})?")
        }
        _ => "no rule has this name, and rule tables (.rule files) are not supported; \
              write a two-state rule like B3/S23"
            .into(),
    }
}
