"""The rules for which copy is kept and which may be removed, shared by clean-up, Check and the trash."""
