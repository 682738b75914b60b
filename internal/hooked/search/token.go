package search

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"hash/crc32"
)

// A Token says how a new process can repeat a run.
type Token struct {
	Test uint32 // a hash of which test's it is

	// After is how many runs of the search come first, of which the warm-up is one.
	// It is above 1 only if the run needs what they left in package variables.
	After int

	// Schedule is the run, or nil for the search's next.
	Schedule *Schedule
}

// ErrToken is the error for text that is no token.
var ErrToken = errors.New("it is no token, or only part of one")

// String returns t as one shell word: a list of numbers and a checksum, in base 64.
func (t Token) String() string {
	var b []byte
	put := func(numbers ...int) {
		for _, n := range numbers {
			b = binary.AppendUvarint(b, uint64(uint32(n)))
		}
	}
	put(int(t.Test), t.After)
	if s := t.Schedule; s != nil {
		put(int(s.Seed), len(s.Spins))
		for _, site := range s.Spins {
			put(int(site))
		}
		put(len(s.Turns))
		for _, turn := range s.Turns {
			put(turn.ID-Clock, turn.Steps)
		}
		put(s.Cases...)
	}
	return base64.RawURLEncoding.EncodeToString(binary.BigEndian.AppendUint16(b, checksum(b)))
}

func checksum(b []byte) uint16 { return uint16(crc32.ChecksumIEEE(b)) }

// ParseToken undoes Token.String.
func ParseToken(text string) (Token, error) {
	b, err := base64.RawURLEncoding.DecodeString(text)
	end := len(b) - 2
	if err != nil || end < 0 || binary.BigEndian.Uint16(b[end:]) != checksum(b[:end]) {
		return Token{}, ErrToken
	}
	b = b[:end]
	word := func() uint32 {
		n, size := binary.Uvarint(b)
		if size <= 0 {
			b, err = nil, ErrToken
			return 0
		}
		b = b[size:]
		return uint32(n)
	}
	count := func() int { return int(word() &^ (1 << 31)) }

	t := Token{Test: word(), After: count()}
	if len(b) > 0 {
		s := &Schedule{Seed: word()}
		for n := count(); n > 0 && err == nil; n-- {
			s.Spins = append(s.Spins, word())
		}
		for n := count(); n > 0 && err == nil; n-- {
			s.Turns = append(s.Turns, Turn{count() + Clock, count()})
		}
		for len(b) > 0 {
			s.Cases = append(s.Cases, count())
		}
		t.Schedule = s
	}
	return t, err
}
