// Package child runs one call of explore.Test or synctest.Test in a new process, which
// is a test binary told to run that test alone.
package child
