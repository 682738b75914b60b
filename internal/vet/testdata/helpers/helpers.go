// Package helpers locks and unlocks on behalf of another package.
package helpers

import "github.com/jthreads/jthreads/monitor"

type Table struct{ Guard monitor.Monitor }

func (t *Table) Open()  { t.Guard.Lock() }
func (t *Table) Shut()  { t.Guard.Unlock() }
func (t *Table) Touch() { t.Guard.Synchronized(nil) }

var Global monitor.Monitor

func Leave() { Global.Unlock() }
