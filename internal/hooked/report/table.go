package report

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// maxColumns fit on a screen. When another thread takes a step, the table goes on
	// under a new heading.
	maxColumns = 4
	maxSource  = 60 // runes of a line of code
)

// writeTable writes steps with a column for each thread, and their code on the right.
func writeTable(b *strings.Builder, names []string, steps []Step) {
	code := sources{}
	for len(steps) > 0 {
		var threads []int
		n := 0
		for ; n < len(steps); n++ {
			if t := steps[n].Thread; t != Nobody && !slices.Contains(threads, t) {
				if len(threads) == maxColumns {
					break
				}
				threads = append(threads, t)
			}
		}
		slices.Sort(threads)
		writeBand(b, names, threads, steps[:n], code)
		steps = steps[n:]
	}
}

// writeBand writes steps of the given threads under one heading.
func writeBand(b *strings.Builder, names []string, threads []int, steps []Step, code sources) {
	heading, widths := make([]string, len(threads)), make([]int, len(threads))
	for i, t := range threads {
		heading[i], widths[i] = names[t], utf8.RuneCountInString(names[t])
	}
	for _, s := range steps {
		if i := slices.Index(threads, s.Thread); i >= 0 {
			for _, line := range s.lines() {
				widths[i] = max(widths[i], utf8.RuneCountInString(line))
			}
		}
	}
	writeRow := func(cells []string, last string) {
		row := ""
		for i, cell := range cells {
			row += fmt.Sprintf("%-*s | ", widths[i], cell)
		}
		b.WriteString(strings.TrimRight(row+last, " ") + "\n")
	}

	b.WriteString("\n")
	writeRow(heading, "")
	for i, width := range widths {
		heading[i] = strings.Repeat("-", width)
	}
	writeRow(heading, "")
	for _, s := range steps {
		if s.Thread == Nobody {
			b.WriteString("... " + s.Action + "\n")
			continue
		}
		source := code.line(s.At)
		for _, line := range s.lines() {
			cells := make([]string, len(threads))
			cells[slices.Index(threads, s.Thread)] = line
			writeRow(cells, source)
			source = ""
		}
	}
}

// lines returns the text of s's cell.
func (s Step) lines() []string {
	lines := []string{strings.TrimSpace(s.At.String() + " " + s.Action)}
	if s.Then != "" {
		lines = append(lines, "  "+s.Then)
	}
	return lines
}

// sources holds the lines of the files that have been read.
type sources map[string][]string

// line returns the code at p, or "" if there is none to read.
func (s sources) line(p Place) string {
	lines, ok := s[p.File]
	if !ok {
		text, _ := os.ReadFile(p.File) // The table is whole without it.
		lines = strings.Split(string(text), "\n")
		s[p.File] = lines
	}
	if p.Line < 1 || p.Line > len(lines) {
		return ""
	}
	line := []rune(strings.Join(strings.Fields(lines[p.Line-1]), " "))
	if len(line) > maxSource {
		return string(line[:maxSource-3]) + "..."
	}
	return string(line)
}
