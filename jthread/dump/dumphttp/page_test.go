package dumphttp

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/jthread"
	"github.com/jthreads/jthreads/jthread/concurrent/locks"
	"github.com/jthreads/jthreads/jthread/dump"
	"github.com/jthreads/jthreads/monitor"
	"github.com/jthreads/jthreads/status"
)

func TestPageWordsEveryKindOfWait(t *testing.T) {
	data, err := os.ReadFile("../testdata/snapshot.json")
	require.NoError(t, err)
	var s dump.Snapshot
	require.NoError(t, json.Unmarshal(data, &s))
	var page strings.Builder
	require.NoError(t, writePage(&s, &page))

	_, body, _ := strings.Cut(page.String(), "</style>")
	body = regexp.MustCompile(`<[^>]*>|&lt;0x[0-9a-f]+&gt; `).ReplaceAllString(strings.ReplaceAll(body, "<br>", "; "), "")
	assert.Equal(t, strings.Fields(`Thread dump
		2026-03-04 05:06:07 UTC · go1.26.0 · 8 threads · text · JSON
		Deadlock
			a #1 waits to re-enter (a monitor.Monitor), held by b #2 (set aside by Attach)
			b #2 waits to lock (a locks.ReentrantLock), held by a #1
		Cycle through Join
			joiner #3 joins joiner #3
		Locks that will never be released
			orphan #4 waits to enter (a monitor.Monitor), whose owner has ended
		1 BLOCKED
			a #1 waits to re-enter (a monitor.Monitor), held by b #2 (set aside by Attach); holds (a locks.ReentrantLock)
			main.a(/src/main.go:11)
		1 BLOCKED
			orphan #4 waits to enter (a monitor.Monitor), whose owner has ended
		1 RUNNABLE
			goroutine-9 [IO wait]; holds (a monitor.Monitor)
			c_read(Unknown Source) ...(37 frames elided) main.serve(/src/main.go:9)
		1 RUNNABLE
			yet to run #7
		1 WAITING
			b #2 (daemon) waits to lock (a locks.ReentrantLock), held by a #1; holds (a monitor.Monitor)
			main.b(/src/main.go:12)
		1 WAITING
			joiner #3 joins joiner #3
		2 TIMED_WAITING
			waiter #5 waits to be notified on (a monitor.Monitor), held by goroutine-9
			parked #6 is parked on (a string)`), strings.Fields(body))
}

func TestPageHasAnOwnersWholeNameOnce(t *testing.T) {
	name := strings.Repeat("é", 50_000)
	s := dump.Snapshot{Threads: []dump.Thread{{ID: 1, Name: name, Goroutine: 1}}}
	for g := range uint64(100) {
		s.Threads = append(s.Threads, dump.Thread{Goroutine: g + 2, Wait: &dump.Wait{Kind: dump.WaitEnter, Owner: 1}})
	}
	var page strings.Builder
	require.NoError(t, writePage(&s, &page))
	assert.Equal(t, 1, strings.Count(page.String(), name))
	assert.Equal(t, 100, strings.Count(page.String(), ">"+strings.Repeat("é", 60)+"…</bdi> #1</a>"))
	assert.Less(t, page.Len(), 2*len(name))
}

func TestPageDoesNotGiveUpOnASynchronizer(t *testing.T) {
	wait := dump.Wait{Kind: dump.WaitLock, Object: dump.Object{Type: "locks.Synchronizer"}, OwnerEnded: true}
	var page strings.Builder
	require.NoError(t, writePage(&dump.Snapshot{Threads: []dump.Thread{{Wait: &wait}}}, &page))
	assert.Contains(t, page.String(), "owner has ended")
	assert.NotContains(t, page.String(), "never be released")
}

// inspector loads the page in a frame, clicks the link to each owner in its
// first section, and writes down what the browser then shows.
const inspector = `<!DOCTYPE html><pre id="seen"></pre><iframe src="/threads" onload="
	const page = this.contentDocument, texts = query => [...page.querySelectorAll(query)].map(e => e.innerText);
	seen.textContent = JSON.stringify({
		Title: page.title,
		Headings: texts('h2'),
		Names: texts('li[id] > b bdi'),
		Foreign: page.querySelectorAll('script, img').length,
		Styled: getComputedStyle(page.querySelector('section')).borderLeftStyle == 'solid',
		Owners: [...page.querySelectorAll('section:first-of-type li a:last-child')].map(link => {
			link.click();
			return page.querySelector(':target bdi').innerText;
		}),
	})"></iframe>`

func TestPageInABrowser(t *testing.T) {
	const markup = `"></bdi><script>document.title = "ran"</script><img src=x>`
	var (
		m monitor.Monitor
		l locks.ReentrantLock
	)
	start := func(name string, word status.Word, body func()) *jthread.Thread {
		th := jthread.Go(body, jthread.WithName(name))
		t.Cleanup(func() { require.NoError(t, th.Join()) })
		t.Cleanup(th.Interrupt)
		testkit.AwaitStatus(t, th, word)
		return th
	}
	for range 3 {
		start("idler", status.WordParked, func() { _, _, _ = jthread.Recv[int](nil) })
	}
	closed := make(chan struct{})
	first := start("first", status.WordParked, func() {
		m.Synchronized(func() { _, _, _ = jthread.Recv(closed); _ = l.LockInterruptibly() })
	})
	defer first.Interrupt()
	start(markup, status.WordBlockedOnMonitorEnter, func() { l.Lock(); defer l.Unlock(); m.Synchronized(nil) })
	close(closed)
	testkit.Eventually(t, "they deadlock", func() bool { return dump.FindDeadlocks() != nil })

	mux := http.NewServeMux()
	mux.Handle("/threads", Handler())
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(inspector)) })
	server := httptest.NewServer(mux)
	defer server.Close()

	want, err := json.Marshal(map[string]any{
		"Title":    "Thread dump",
		"Headings": []string{"Deadlock", "1 BLOCKED", "3 WAITING", "1 WAITING"},
		"Names":    []string{markup, "idler", "idler", "idler", "first"},
		"Foreign":  0,
		"Styled":   true,
		"Owners":   []string{markup, "first"},
	})
	require.NoError(t, err)
	assert.JSONEq(t, string(want), testkit.Browse(t, server.URL))
}
