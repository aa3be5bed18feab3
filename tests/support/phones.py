"""A client of the Google Reader API."""

import httpx2

from tests.support.readers import PASSWORD

EDITION = "feed/2000000000"
READING_LIST = "user/-/state/com.google/reading-list"
READ = "user/-/state/com.google/read"
STARRED = "user/-/state/com.google/starred"


class Phone(httpx2.Client):
    def __init__(self, address):
        # Loading certificates would take longer than a test does, and the server has none.
        super().__init__(base_url=f"{address}/reader/api/0", timeout=30, verify=False)
        self.address = address

    def log_in(self, user):
        form = {"Email": user, "Passwd": PASSWORD}
        answer = self.post(f"{self.address}/accounts/ClientLogin", data=form).raise_for_status()
        self.secret = dict(line.split("=") for line in answer.text.splitlines())["Auth"]
        self.headers["Authorization"] = f"GoogleLogin auth={self.secret}"

    def ask(self, path, **query):
        return self.get(path, params=query).raise_for_status().json()

    def tell(self, path, **form):
        answer = self.post(path, data=form)
        assert (answer.status_code, answer.text) == (200, "OK")

    def ids(self, stream=READING_LIST, **query):
        refs = self.ask("stream/items/ids", **{"s": stream, "n": 1000} | query)["itemRefs"]
        return [ref["id"] for ref in refs]

    def items(self, stream, **query):
        return self.ask(f"stream/contents/{stream}", **{"n": 1000} | query)["items"]

    def titles(self, stream, **query):
        return [item["title"] for item in self.items(stream, **query)]
