import time

import pytest


class Project:
    """A document of a studio, with the requests that its page makes."""

    def __init__(self, client, project_id):
        self.client, self.id, self.url = client, project_id, f"projects/{project_id}"

    def get(self, part="", **query):
        response = self.client.get(f"{self.url}/{part}".rstrip("/"), params=query)
        return response.raise_for_status().json()

    def change(self, **change):
        """Returns the change that undoes it."""
        response = self.client.post(f"{self.url}/changes", json=change)
        assert response.is_success, response.text
        return response.json()["undo"]

    def sentence(self, word, **change):
        """A change to the sentence in which a word first stands."""
        view = self.get()
        at = view["text"].index(word)
        return {"word": [at, at + len(word)], "text_revision": view["textRevision"], **change}

    def export(self, audio_format):
        self.client.post(f"{self.url}/exports", params={"format": audio_format}).raise_for_status()

    def exported(self, until=lambda made: not made["job"]):
        while not until(made := self.get("status")["exports"][-1]):
            time.sleep(0.1)
        return made


@pytest.fixture(scope="session")
def connect(start):
    """`connect(server)` is a client of its library, and `connect(server, "guest")` a guest."""
    httpx = pytest.importorskip("httpx")

    class Client(httpx.Client):
        def add(self, text, name="story.txt", **query):
            response = self.post("projects", params={"name": name, **query}, content=text)
            assert response.is_success, response.text
            return Project(self, response.json()["id"])

        def refusal(self, text, name="story.txt", **query):
            response = self.post("projects", params={"name": name, **query}, content=text)
            return response.json()["error"]["message"]

        def project(self, project_id):
            return Project(self, project_id)

    def connect(server, side="library"):
        headers = (
            {"X-Library-Token": server.studio_url.partition("=")[2]} if side == "library" else {}
        )
        return Client(base_url=f"{server.url}/{side}", headers=headers, timeout=300)

    return connect


@pytest.fixture(scope="session")
def library(server, connect):
    with connect(server) as client:
        yield client
