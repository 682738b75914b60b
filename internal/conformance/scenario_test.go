package conformance

import (
	"fmt"
	"math"
	"strings"
	"time"
)

// A scenario is a thread program with what HotSpot did at each step.
type scenario struct {
	name    string
	threads []string
	steps   []step
}

// A step gives one thread, or main, a list of commands.
type step struct {
	line     int
	text     string // left of the arrow
	actor    string
	commands []command
	recorded string // right of the arrow, with single spaces
}

type command struct {
	verb, target string
	timed        bool
	timeout      time.Duration
}

const short = 10 * time.Millisecond

var timeouts = map[string]time.Duration{
	"negative": -time.Second, "zero": 0, "short": short, "long": time.Hour, "max": math.MaxInt64,
}

// parseScenarios reads the text of a .scn file.
func parseScenarios(text string) ([]*scenario, error) {
	var all []*scenario
	for i, line := range strings.Split(text, "\n") {
		line = strings.Join(strings.Fields(line), " ")
		if line == "" || line[0] == '#' {
			continue
		}
		left, recorded, isStep := strings.Cut(line, " => ")
		first, rest, _ := strings.Cut(left, " ")
		switch {
		case first == "scenario":
			all = append(all, &scenario{name: rest})
		case len(all) > 0 && first == "threads":
			all[len(all)-1].threads = strings.Fields(rest)
		case len(all) > 0 && isStep:
			st := step{line: i + 1, text: left, actor: first, recorded: recorded}
			for text := range strings.SplitSeq(rest, ", ") {
				st.commands = append(st.commands, parseCommand(text))
			}
			s := all[len(all)-1]
			s.steps = append(s.steps, st)
		default:
			return nil, fmt.Errorf("line %d: %q is not a recorded step of a scenario", i+1, line)
		}
	}
	return all, nil
}

func parseCommand(text string) command {
	words := strings.Split(text, " ")
	c := command{verb: words[0]}
	for _, word := range words[1:] {
		if d, ok := timeouts[word]; ok {
			c.timed, c.timeout = true, d
		} else {
			c.target = word
		}
	}
	return c
}
