"""Every file that Setout reads or writes."""
