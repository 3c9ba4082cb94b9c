"""The `solver` command with Pig added. build.py compiles the rules that it needs.

A game that ships with the package has this one call in src/solver/_games/registry.py instead.
"""

from solver._games.registry import register

# At the top level, because each worker process of a match or a review imports this script.
register("pig", "Pig", "pig")

if __name__ == "__main__":
    from solver._cli.main import main

    main()
