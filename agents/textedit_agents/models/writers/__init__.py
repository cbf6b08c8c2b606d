"""End2end agents that read a source and write their whole output, token by token."""
