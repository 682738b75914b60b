package dump

import (
	"strconv"
	"strings"
)

// lastHotSpotThread is the name at which analysers stop reading threads.
const lastHotSpotThread = "VM Periodic Task Thread"

// quote returns a thread's name as a Go string literal that no analyser can take
// for anything else.
func quote(name string) string {
	if name == lastHotSpotThread || name == "Suspend Checker Thread" {
		return `"` + strings.Replace(name, " ", `\x20`, 1) + `"`
	}
	return `"` + escape(name) + `"`
}

// escape keeps text on its line and out of the syntax of a dump. Analysers know
// no escapes, so a quote cannot stay as \", and some show a dump as HTML.
func escape(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '<' || r == '\\' }) {
		return text
	}
	quoted := strconv.Quote(text)
	// Quote has put a backslash of its own before every quote.
	text = strings.ReplaceAll(quoted[1:len(quoted)-1], `\"`, `\x22`)
	return strings.ReplaceAll(text, "<", `\x3c`)
}
