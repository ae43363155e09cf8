"""Using the admin as staff do."""


def do(client, table, deed, *keys):
    return client.post(f"/admin/{table}/do/{deed}/?" + "&".join(f"id={key}" for key in keys))


def listed(client, table, **query):
    """The keys on a list's page."""
    response = client.get(f"/admin/{table}/", query)
    assert response.status_code == 200
    return [row.pk for row in response.context["cl"].result_list]


def feed_of(api, member):
    """The member's feed, as text by tweet id."""
    results = api(member).get("/api/v1/feed").json()["results"]
    return {int(entry["tweet"]["id"]): entry["tweet"]["text"] for entry in results}
