"""The participant's side: who is given what, and their way through it."""
