// Package report writes down a finding for someone who has never seen the bug.
package report
