"""What participants read on screens that several kinds of step share. A kind's own texts are in its file."""

TITLE = "Word game study"
CONTINUE = "Continue"
SUBMIT = "Submit"
UNDO = "Undo"

# A board. The browser fills in {n}.
BOARD = "Words on the board. Use the arrow keys to move between them."
BOARDS_DONE = "Boards done"
PROGRESS = "Board {number} of {total}"
RANGE = "{fewest} to {most}"
PICKED = "{{n}} of {wanted} picked"
PICK_NUMBER = "pick {n}"
UNDO_FIRST = "To change a pick, undo one first."
MORE_BELOW = "More words below"

# The connection
CONNECTION = {
    "connecting": "Connecting. Please keep this page open: nothing is lost.",
    "sending": "Still sending. Please keep this page open.",
}
NOT_SAVED = "This could not be saved yet. Please keep the page open: we are trying again."
NOT_ACCEPTED = "That could not be accepted. Please try again."

# Before the study
ACCEPT_FIRST = "Accept the HIT to take part"
NO_ID = "Your link did not carry your ID, which we need in order to pay or credit you."
YOUR_ID = "Your participant ID"
YOUR_RECRUITER_ID = "Your {recruiter} ID"
STARTED_BEFORE = (
    "Welcome back",
    "Someone has already started in this browser, or with this link. If that was you, carry on.",
)
ENDED_BEFORE = (
    "Welcome back",
    "Someone has already taken part in this browser, or with this link. If that was you, continue to see your code.",
)
SOMEONE_ELSE = "I am someone else"

# Exits: a title and a text for each reason
EXITS = {
    "completed": ("Thank you", "You have finished, and your answers are saved."),
    "no_consent": ("You have not taken part", "You did not agree to take part, so the study ends here."),
    "screened_out": ("The study ends here", "Your answers about the instructions were not the expected ones."),
    "failed_checks": ("The study ends here", "Too many attention checks were missed. Thank you for your time."),
    "full": ("This study is full", "There is no place for you at the moment. Thank you for your interest."),
    "closed": ("This study is closed", "It is not taking participants. Thank you for your interest."),
    "stopped": (
        "This study is closed",
        "The researcher closed it before you could finish. What you have sent is saved. "
        "If you were promised pay or credit, please contact them.",
    ),
    "paused": ("This study is paused", "It is not taking new participants at the moment."),
    "not_open": ("This study is not open yet", "It cannot be taken at the moment."),
    "not_collecting": (
        "This study is not taking clues",
        "It has enough, or has not begun. Thank you for your interest.",
    ),
    "key_seen": ("You cannot take this part", "You have given clues for these boards, so you know their answers."),
    "place_free": ("A place has come free", "Reload this page to take part."),
}
TRY_LATER = "Please try the link again later."
COMPLETION_CODE = "Your completion code"
CODE = "Your code"
COPY = {"label": "Copy code", "done": "Copied", "failed": "Select the code and copy it"}
RETURN_TO = "Return to {recruiter}"
RETURN_THE_STUDY = "Please return the study on Prolific."
RETURN_THE_HIT = "Please return the HIT."
SUBMIT_THE_HIT = "Submit the HIT"

# Notices: a title and a text each
NO_STUDY = ("This link does not lead to a study", "Check that you copied all of it, or ask who sent it to you.")
NO_PREVIEW = "There is nothing to preview"
GONE = ("Your session has ended", "Please reload this page.")
ERASED = ("Your data have been erased", "They are no longer part of this study, and you cannot take it again.")
TROUBLE = ("Something went wrong", "Everything you have sent so far is saved. Please reload this page.")
