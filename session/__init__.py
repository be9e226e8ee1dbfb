"""The editor's state and logic: plain events and a view go in, absolute commands come out. Never imports bpy."""
