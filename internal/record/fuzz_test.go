package record

import (
	"net/url"
	"slices"
	"strings"
	"testing"

	"evidence/eventmap"
	"evidence/internal/capture"
	"evidence/internal/capture/redact"
	kit "evidence/internal/testkit"
)

// FuzzLines wants the same lines, wherever the network has cut a stream.
func FuzzLines(f *testing.F) {
	f.Add([]byte("a\r\n\r\nb\rc\n\nd"), byte(1))
	f.Fuzz(func(t *testing.T, data []byte, size byte) {
		var got strings.Builder
		w := &lineWriter{each: func(line []byte, ended bool) {
			got.Write(line)
			if ended {
				got.WriteByte('\n')
			}
		}}
		for chunk := range slices.Chunk(data, int(size)+1) {
			_, err := w.Write(chunk)
			kit.Check(t, err)
		}
		kit.Check(t, w.Close())
		kit.Equal(t, got.String(), strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)))
	})
}

// FuzzAddress wants each request to stay with the host of --to, and its capture to be readable. It sends nothing.
func FuzzAddress(f *testing.F) {
	f.Add("https://upstream.test/v1/?a=b", "/say%2F1?key=abcdefgh1&longer-flag")
	f.Add("ws://upstream.test:80/socket", "/")
	f.Fuzz(func(t *testing.T, to, requested string) {
		target, targetErr := parseTarget(to)
		path, pathErr := url.ParseRequestURI(requested)
		if targetErr != nil || pathErr != nil {
			return
		}
		p := &Proxy{Recorder: &Recorder{redactor: redact.New(&eventmap.Surface{})}, target: target}
		p.redactor.Cautious = true
		p.redactor.Address(path)
		address := p.upstreamURL(path)
		kit.Equal(t, address.Host, target.Host)

		var file strings.Builder
		w := capture.NewWriter(&file)
		w.Request("POST", p.writtenTarget(address), nil, nil)
		w.Status(200, nil)
		kit.Check(t, w.Close(capture.Whole))
		for _, err := range capture.Read(strings.NewReader(file.String())) {
			if err != nil {
				t.Errorf("%v in\n%s", err, &file)
			}
		}
	})
}
