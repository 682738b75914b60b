// Package native identifies and names OS threads, and reserves memory, where the
// system allows.
package native

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Name is an OS thread's name, padded with NULs. Linux allows 15 bytes.
type Name [16]byte

// NameOf returns as many whole characters of s as fit in a Name. Control
// characters and invalid bytes become '?', so that a terminal shows only text.
func NameOf(s string) (name Name) {
	n := 0
	for _, r := range strings.ToValidUTF8(s, "?") {
		if unicode.IsControl(r) {
			r = '?'
		}
		if n+utf8.RuneLen(r) >= len(name) {
			break
		}
		n += utf8.EncodeRune(name[n:], r)
	}
	return name
}
