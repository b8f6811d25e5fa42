"""`python -m simapp` is the same as `simapp`."""

from simapp.cli import main

main()
