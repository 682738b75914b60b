//go:build !jthreads_wronggoid

package goid

import "github.com/petermattis/goid"

// Fast returns the caller's ID if [FastWorks], and otherwise any number.
func Fast() ID { return ID(goid.Get()) }
