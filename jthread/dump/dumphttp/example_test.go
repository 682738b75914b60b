package dumphttp_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"

	"github.com/jthreads/jthreads/jthread/dump/dumphttp"
)

func ExampleHandler() {
	mux := http.NewServeMux()
	mux.Handle("/debug/threads", dumphttp.Handler())

	for _, query := range []string{"", "?format=json", "?format=html"} {
		w := httptest.NewRecorder()
		mux.ServeHTTP(w, httptest.NewRequest(http.MethodGet, "/debug/threads"+query, nil))
		fmt.Println(w.Header().Get("Content-Type"))
	}
	// Output:
	// text/plain; charset=utf-8
	// application/json
	// text/html; charset=utf-8
}
