"""`make bench`: hivemask beside its peers, in one run, with every answer checked."""
