"""Running an entrant in a process of its own, so that its crash is only a finding."""
