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
OWNERS = {"team": "team", "opponent": "opponent", "neutral": "neutral", "assassin": "assassin"}
MORE_BELOW = "More words below"
NO_TIMINGS = "The answer came without its timings. Please reload the page."

# A board whose picks are revealed
PICK_TO_REVEAL = "Pick the word that you are surest of, and reveal it."
PICK_ONE = "Please pick one word that has not been revealed."
REVEAL = "Reveal"
STOP_HERE = "Stop here"
OUTCOME_OF_PICK = {
    "team": "is one of your team's words.",
    "opponent": "is the opponent's word.",
    "neutral": "is a neutral word.",
    "assassin": "is the assassin.",
}
PICKS_LEFT = "Picks left: {n}."
NO_PICKS_LEFT = "That was your last pick."
MISS_ENDS_IT = "That ends this board."

# Questions
OPTIONAL = "Optional."
CLEAR = "Clear"
CHOOSE_SEVERAL = "Choose all that apply."
A_NUMBER = {  # by whether it has a lowest and a highest value
    (False, False): "A number.",
    (True, False): "A number, {min} or more.",
    (False, True): "A number, {max} or less.",
    (True, True): "A number from {min} to {max}.",
}
PLEASE_ANSWER = "Please answer: {question}"
NOT_A_NUMBER = "Please check: {question} {wanted} Write it like 1500 or 2.5."

# Beneath every screen
CONTACT = "Questions? Contact: {contact}"
WITHDRAW = "Withdraw"
WITHDRAW_TITLE = "Withdraw from the study?"
WITHDRAW_CHOICE = (
    "You can stop now, without giving a reason. You cannot come back afterwards.\n\n"
    "We can keep what you have given so far, or erase it together with your ID. Erasing cannot be undone."
)
ERASE_CHOICE = "We can erase what you have given, together with your ID. That cannot be undone."
ERASING_CLUES = "A clue of yours that others may have answered already stays, with nothing that links it to you."
ERASING_MOVES = "Moves that another person has played on stay in their games, with nothing that links them to you."
ERASING_AFTER_FINISHING = "Hand in your code first. A bonus cannot be paid once your answers are erased."
WITHDRAW_AND_KEEP = "Withdraw and keep my data"
WITHDRAW_AND_ERASE = "Withdraw and erase my data"
GO_BACK = "Go back"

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
    "screened_out": ("The study ends here", "From your answers, you cannot go on with it. Thank you for your time."),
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
    "key_seen": ("You cannot take this part", "You have already been given these boards in another part."),
    "took_part": (
        "You cannot take this study",
        "It is for people who did not take part in an earlier one like it. Thank you for your interest.",
    ),
    "withdrawn": ("You have withdrawn", "What you gave until now is kept. Thank you for your time."),
    "erased": ("You have withdrawn", "What you gave has been erased, together with your ID. Thank you for your time."),
    "erased_after_finishing": ("Your data have been erased", "They are no longer part of this study. Thank you."),
    "no_partner": (
        "We could not find you a partner",
        "Nobody else came in time. Thank you for waiting. If you were promised pay, hand in this code for your wait.",
    ),
    "timed_out": (
        "The study has ended for you",
        "We heard nothing from you for too long, so the games were stopped. What you have sent is saved.",
    ),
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
