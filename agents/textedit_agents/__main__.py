"""`python -m textedit_agents` is the `textedit` command."""

from textedit_agents.cli import main

raise SystemExit(main())
