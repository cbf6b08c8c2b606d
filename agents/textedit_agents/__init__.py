"""Agents for textedit_gym: models, behaviour cloning, stored runs and the command line."""
