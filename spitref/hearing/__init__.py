"""Whether the call that goes with a claim was made. Nothing here keeps or transcribes speech."""
