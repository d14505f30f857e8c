"""The parts of the server that are not pages: sign-in, the gate, and the participants' routes."""
