package native

import (
	"bytes"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func text(name Name) string { return string(bytes.TrimRight(name[:], "\x00")) }

func TestNameKeepsWholeCharactersOfText(t *testing.T) {
	for s, want := range map[string]string{
		"":                  "",
		"exactly15bytes!":   "exactly15bytes!",
		"sixteen-bytes-!!":  "sixteen-bytes-!",
		"thirteenbytesé":    "thirteenbytesé",
		"fourteen-bytesé!":  "fourteen-bytes",
		"🧵🧵🧵🧵a":             "🧵🧵🧵",
		"a\x00b\tc\x7f":     "a?b?c?",
		"\x1b[31m\u009b31m": "?[31m?31m",
		"a\xffb\xe6\x97":    "a?b?",
		"\ufffd":            "\ufffd",
	} {
		assert.Equal(t, want, text(NameOf(s)), "%q", s)
	}
}

func TestNameOfAnyBytesIsTerminatedText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name := NameOf(string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes")))
		require.Zero(t, name[len(name)-1])
		require.True(t, utf8.ValidString(text(name)))
		require.False(t, strings.ContainsFunc(text(name), unicode.IsControl))
	})
}

func TestNameOfTextIsItsLongestPrefixThatFits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := rapid.StringOf(rapid.RuneFrom([]rune("aé日🧵"))).Draw(t, "name")
		kept := text(NameOf(s))
		rest, isPrefix := strings.CutPrefix(s, kept)
		require.True(t, isPrefix)
		if _, next := utf8.DecodeRuneInString(rest); next > 0 {
			require.Greater(t, len(kept)+next, 15)
		}
	})
}
