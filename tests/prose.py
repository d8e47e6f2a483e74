"""A page of running text that repeats nothing."""

from scanproof.simulation.contracts import Clause, Contract

STORY = (
    "When the ferry stopped running, the people of the island had to decide what they could do "
    "without. Some wanted to build a bridge, and others thought that it would bring more trouble "
    "than trade. The school teacher kept a record of every meeting in a green notebook, which her "
    "daughter found many years later under the stairs. It shows that nobody ever voted on the "
    "question. Instead the fishermen began to carry letters and flour in their own boats, and "
    "after one winter it seemed as though things had always been done that way. A doctor came over "
    "on the first Monday of each month if the weather allowed, and children who passed their "
    "examinations went to live with relatives in town. Few of them returned, but those who did "
    "brought back engines, radios and a taste for coffee. By the time the government offered to "
    "pay for a new harbour, the council had forgotten why it had once asked, and replied that the "
    "money might be better spent on mending the church roof before the autumn storms arrived."
)
LETTER = Contract((Clause("History", STORY),), ())
