package management_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jthreads/jthreads/internal/describe"
	"github.com/jthreads/jthreads/internal/race"
	"github.com/jthreads/jthreads/internal/testkit"
	"github.com/jthreads/jthreads/jthread/dump/dumphttp"
	"github.com/jthreads/jthreads/jthread/management"
	"github.com/jthreads/jthreads/status"
)

const (
	markup = `"></bdi></script><!--<script>document.title = "ran"</script><img src=x>`
	ms     = time.Millisecond
)

var hot, cool = describe.Object{Address: 1, Type: "monitor.Monitor"}, describe.Object{Address: 2, Type: "locks.ReentrantLock"}

func smallRecording() *management.Recording {
	s := management.NewScript(1000 * ms)
	s.Thread(1, markup, 0, "")
	s.Thread(2, "waiter", 0, "example.com/app.hot")
	s.Thread(3, "late", 500*ms, "example.com/app.cool")
	s.Wait(3, status.Waiting, 700*ms, 800*ms, cool, 2)
	s.Wait(2, status.Blocked, 200*ms, 600*ms, hot, 1)
	return s.Recording()
}

// fullRecording has 1,000 threads, and more waits than are kept.
func fullRecording() *management.Recording {
	const threads, rounds = 1000, 101
	s := management.NewScript(rounds * 10 * ms)
	for id := uint64(1); id <= threads; id++ {
		s.Thread(id, fmt.Sprint("worker-", id), 0, "main.work")
	}
	for round := range time.Duration(rounds) {
		for id := uint64(1); id <= threads; id++ {
			s.Wait(id, status.Blocked, round*10*ms, round*10*ms+8*ms, hot, id%threads+1)
		}
	}
	return s.Recording()
}

func TestPageInABrowser(t *testing.T) {
	if race.Enabled {
		t.Skip("nothing of ours runs concurrently")
	}
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServer(http.Dir("testdata")))
	for path, recording := range map[string]func() *management.Recording{"/small": smallRecording, "/full": fullRecording} {
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			// It must work under the handler's security policy.
			dumphttp.Handler().ServeHTTP(w, httptest.NewRequest(http.MethodHead, "/?seconds=1", nil))
			assert.NoError(t, recording().WriteHTML(w))
		})
	}
	server := httptest.NewServer(mux)
	defer server.Close()

	const monitor = "<0x0000000000000001> (a monitor.Monitor)"
	want, err := json.Marshal(map[string]any{
		"Title":   "Thread recording",
		"Foreign": 0,
		"Locks": []string{
			"app.hot main.go:7", monitor, markup,
			"app.cool main.go:7", "<0x0000000000000002> (a locks.ReentrantLock)", "waiter",
		},
		"Names":  []string{markup, "waiter", "late"},
		"States": []string{"RUNNABLE", "RUNNABLE", "BLOCKED", "WAITING", "RUNNABLE", "unborn"},
		"Axis":   []string{"0 s", "0.2 s", "0.4 s", "0.6 s", "0.8 s"},
		"Tips": [][]string{
			{"waiter is BLOCKED for 400 ms", "on " + monitor, "held by " + markup, "monitor.(*Monitor).Lock  monitor.go:1\napp.hot  main.go:7"},
			{"waiter is RUNNABLE"},
			{},
		},
		"Opaque":   []bool{true, false},
		"Zoomed":   "waiter is BLOCKED for 400 ms",
		"Sorted":   []string{"waiter", "late", markup},
		"Filtered": []string{"late"},

		"FullRows":    1000,
		"FullIsLight": true,
		"FullDropped": "dropped",
		"FullLast":    []string{"BLOCKED", "worker-1000 is BLOCKED for 8 ms"},
	})
	require.NoError(t, err)
	assert.JSONEq(t, string(want), testkit.Browse(t, server.URL+"/inspector.html"))
}
