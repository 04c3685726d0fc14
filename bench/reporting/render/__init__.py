"""How blocks look: one writer each for the terminal, Markdown and HTML, and the figures."""
