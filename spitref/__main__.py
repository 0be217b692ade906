"""`python -m spitref`, for when the command is not on the path."""

from spitref.cli import main

main()
