package native

import "golang.org/x/sys/windows"

// ID returns the id of the calling OS thread.
func ID() int { return int(windows.GetCurrentThreadId()) }
