from setout.model.events import MAX_CHAINED_EVENTS, Announcer


def test_e2_an_event_raised_by_a_listener_waits_until_all_have_heard_the_first():
    announcer, heard = Announcer(), []
    announcer.subscribe(lambda event: heard.append(("late", event)))

    def early(event):
        if event == 1:
            announcer.announce(2)
        heard.append(("early", event))

    announcer.subscribe(early, first=True)
    announcer.announce(1)
    assert heard == [("early", 1), ("late", 1), ("early", 2), ("late", 2)]


def test_a_listener_that_is_unsubscribed_during_an_event_does_not_hear_it():
    announcer, heard = Announcer(), []
    announcer.subscribe(lambda event: unsubscribe())
    unsubscribe = announcer.subscribe(heard.append)
    announcer.announce(1)
    assert heard == []


def test_a_failing_listener_is_logged_and_stops_no_other(caplog):
    announcer, heard = Announcer(), []
    announcer.subscribe(lambda event: 1 / 0)
    announcer.subscribe(heard.append)
    announcer.announce(1)
    assert heard == [1] and "ZeroDivisionError" in caplog.text


def test_an_endless_echo_is_cut_off_and_later_events_are_heard():
    announcer, heard = Announcer(), []
    announcer.subscribe(heard.append)
    stop_echo = announcer.subscribe(announcer.announce)
    announcer.announce("echo")
    stop_echo()
    announcer.announce("later")
    assert heard == ["echo"] * MAX_CHAINED_EVENTS + ["later"]
