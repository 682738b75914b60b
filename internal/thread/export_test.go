package thread

// StallAdoptions makes each adoption stop half way, listed but unfinished, until
// the result is called.
func StallAdoptions() (resume func()) {
	adoptees.mu.Lock()
	return adoptees.mu.Unlock
}
