"""`python -m boardcore`."""

from boardcore.cli import main

if __name__ == "__main__":
    main()
