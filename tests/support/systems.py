"""Hand-written rule systems that the tests of the C and CLIPS targets and of verify share."""

STRICT = ["-Wall", "-Wextra", "-Wconversion", "-Wshadow", "-pedantic", "-Werror"]

CLASSIFIER = """
attribute heat:  number
attribute noise: boolean
attribute shift: day | night
attribute state: fine | worn | broken
goal state
rule r1: always state = fine certainty 0.3
rule r2: if heat > 70.5 then state = worn certainty 0.6
rule r3: if heat > 90 then state = broken certainty 0.99
rule r4: if noise then state = broken certainty 0.6
rule r5: if heat <= 20 and shift = night then state = worn certainty 0.4
"""

CLINIC = """
attribute spots:    none | brown | yellow
attribute wilting:  boolean
attribute humidity: low < medium < high
attribute age:      number
attribute sown:     date
attribute organ:    aerial(leaf | stem | fruit) | root
attribute disease:  mildew | blight | "leaf mould"
attribute remedy:   copper | ventilate
axiom if organ = root then spots = none
axiom if spots = yellow then organ = aerial and age > 5
axiom never wilting and organ = fruit
structure spots, wilting, humidity, age, sown, organ -> disease -> remedy
rule r1: if disease = mildew then remedy = copper
rule r2: if spots = brown and humidity >= medium then disease = mildew certainty 0.85
rule r3: if wilting and age > 30 and sown < 2024-03-01 then disease = blight certainty 0.6
rule r4: if spots = yellow and organ = aerial then disease = "leaf mould" certainty 0.7
rule r5: if disease = "leaf mould" then remedy = ventilate
rule r6: if humidity = high and organ = root then remedy = ventilate
"""

# Each has some part of the engine missing, or a value at the edge of what a target can hold.
ODD = {
    "no rules": "attribute a: x | y\nattribute b: number\ngoal b\n",
    "only never": "attribute a: x | y\nattribute n: number\nrule r: never a = x and n > 1\n",
    "only a prior": "attribute a: x | y\ngoal a\nrule r: always a = y certainty 0.5\n",
    "extremes": """
        attribute n: number
        attribute g: a | b | c
        goal g
        rule r1: if n >= -1.7976931348623157e308 then g = a certainty 0.1
        rule r2: if n > 1.7976931348623157e308 then g = b certainty 1
        rule r3: if n >= 0 and n != 5e-324 then g = b certainty 0.2
        rule r4: if n <= -0 then g = c certainty 0.3
        rule r5: if n = 1e22 then g = c certainty 0.9
        """,
    "names": f"""
        attribute id: nil | TRUE | "a\\nb" | "??/" | "\u202eevil" | "{"long" * 1200}"
        attribute "case": "not-asked-yet" | "back\\\\" | "=1+1" | "?"
        attribute "uint8_t": boolean
        attribute "model_case": unknown | Unknown | names
        attribute run: number
        attribute "fired": date
        rule "decide": if id != nil and "uint8_t" then "case" = "=1+1" and run = 0.1
        rule "nan": if id is unknown then "model_case" = Unknown and "fired" = 1969-12-31
        """,
}

# Codes for unknown, of all columns and of one, with cases that give them.
CODED = """
attribute heat: number
attribute age:  number
attribute day:  date
attribute job:  clerk | any other
attribute gap = heat - age
attribute why:  no_heat | no_age | no_day | no_job | frost | wide | other
goal why
list why
option missing "-999,1900-01-01"
option missing-in "age=-1,job=none"
rule if gap > 500 then why = wide
rule if heat < 0 then why = frost
rule if heat is unknown then why = no_heat
rule if age is unknown then why = no_age
rule if day is unknown then why = no_day
rule if job is unknown then why = no_job
rule otherwise why = other
"""
CODED_CASES = """heat,age,day,job
-999,5,2024-01-01,clerk
-1,5,2024-01-01,clerk
600,-1,2024-01-01,clerk
5,-999.0,2024-01-01,clerk
5,5,1900-01-01,clerk
5,5,2024-01-01,none
5,5,2024-01-01,cook
"""

# Answers with the boolean that it is given.
ECHO = """
attribute a: boolean
attribute b: no | yes
goal b
rule if a then b = yes
rule if not a then b = no
"""
TRUTHS = dict.fromkeys(["False", "f", "NO", "n", "off", "0"], "no")
TRUTHS |= dict.fromkeys(["true", "T", "yes", "y", "On", "1"], "yes")
