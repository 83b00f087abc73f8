"""A small invented project, in text files, and a model that answers about it."""

import re

SCHEDULE = """\
BOILER SCHEDULE,,,,,
TAG,MANUFACTURER,MODEL,FUEL,INPUT (MBH),OUTPUT (MBH)
B-1,Hearthline,HX-1500,NATURAL GAS,1500,1440
B-2,Hearthline,HX-1500,NATURAL GAS,1500,1440
"""

SPEC = """\
SECTION 23 52 16 - CONDENSING BOILERS
PART 1 - GENERAL
1.1 SUMMARY
A. This Section includes gas-fired condensing boilers.
PART 2 - PRODUCTS
2.1 CONDENSING BOILERS
A. The boiler shall have a minimum thermal efficiency of 94 percent.
B. The burner shall have a minimum turndown of 10:1.
C. The boiler shall have a hinged burner door for service.
PART 3 - EXECUTION
3.1 INSTALLATION
A. Install boilers level on a concrete base.
END OF SECTION
"""

SUBMITTAL = """\
Hearthline Submittal Data Sheet
Condensing Boiler
Model: HX-1500
Fuel: Natural gas
Input: 1,500 MBH
Output: 1,400 MBH
Thermal efficiency: 96%
The burner turndown is generous, and the flame modulates across 20:1 in service.
The burner door swings aside on two pins for service.
"""

VAGUE = "Hearthline HX-1500\nA quiet steam kettle for any kitchen, at 1,500 MBH.\n"

BROCHURE = (
    "\nOur company has stood by its customers through many long winters, year after year." * 250
)
"""Makes a submittal large enough that 30% of it holds a request."""


def write_project(folder, submittal=SUBMITTAL):
    """The schedule, the submittal and the specification, under names that tell nothing."""
    texts = {"one.csv": SCHEDULE, "two.txt": submittal, "three.txt": SPEC}
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")
    return [folder / name for name in texts]


def entries(request):
    """What a request's fence holds, by label."""
    body = "\n".join(request.material.splitlines()[1:-1])
    return dict(entry.split(": ", 1) for entry in re.split(r"\n(?! )", body))


def answering(about, found, **answer):
    """Answers each question that says `about` by citing its passage that says `found`."""

    def reply(request):
        said, answers = entries(request), {}
        for label, text in said.items():
            if label.startswith("Q"):
                name, *passages = re.findall(r"\w+", label)
                cited = [passage for passage in passages if found in said[passage]]
                known = about in text.lower() and cited
                answers[name] = {"passage": cited[0], **answer} if known else None
        return answers

    return reply
