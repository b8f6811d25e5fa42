"""`python app.py` is the same as `simapp`."""

from simapp.cli import main

if __name__ == "__main__":
    main()
