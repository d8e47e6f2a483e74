"""Remedies that differ between the command line and the review app."""

from enum import StrEnum


class Advice(StrEnum):
    """As results and errors have it."""

    PASSWORD = "Give it as the password: --password, or SCANPROOF_PASSWORD."
    ONE_DOCUMENT = "To check them together, use --one-document."
    SPLIT = "To check each, use --split."
    MAKE_ARCHIVE = "Make one with `scanproof add`."
    MAKE_AGE_MODEL = "Make one with `scanproof age fit`."
    REINSTATE = "`archive withdraw --undo` ends that."


_IN_THE_APP = {
    Advice.PASSWORD: "Add it to a new check, which asks for the password.",
    Advice.ONE_DOCUMENT: "To check them together, add them again as pages of one document.",
    Advice.SPLIT: "To check each, add it again and tick “Each file is a stack of documents”.",
    Advice.MAKE_ARCHIVE: "Choose “Add to archive” in a new check.",
    Advice.MAKE_AGE_MODEL: "Make one with “Learn ages”.",
    Advice.REINSTATE: "“Reinstate” on the archive's page ends that.",
}


def for_the_app(message: str) -> str:
    for advice, own in _IN_THE_APP.items():
        message = message.replace(advice, own)
    return message
