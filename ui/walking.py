"""The walk check's panel."""
