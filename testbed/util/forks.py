"""Keeping `fork` out of set-up that another thread has begun."""

import os
import threading

#: A fork waits while another thread holds this. Otherwise the child would inherit the locks that
#: the thread has taken, such as an import's or a build's, with no thread to release them.
no_fork = threading.RLock()

if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=no_fork.acquire, after_in_parent=no_fork.release, after_in_child=no_fork.release
    )
