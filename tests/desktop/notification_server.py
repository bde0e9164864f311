"""The desktop's side of a notification: it prints each one, and clicks it on a line of input."""

# ruff: noqa: F722, F821, N802 (D-Bus gives the names and, in annotations, the types)
import asyncio
import sys

from dbus_fast.aio import MessageBus
from dbus_fast.service import ServiceInterface, method, signal

NAME = "org.freedesktop.Notifications"


class Notifications(ServiceInterface):
    @method()
    def Notify(
        self,
        app: "s",
        replaces: "u",
        icon: "s",
        title: "s",
        text: "s",
        actions: "as",
        hints: "a{sv}",
        timeout: "i",
    ) -> "u":
        print(app, title, text, sep="|", flush=True)
        return 1

    @method()
    def GetCapabilities(self) -> "as":
        return ["actions", "body", "body-markup"]

    @method()
    def GetServerInformation(self) -> "ssss":
        return ["test", "test", "1", "1.2"]

    @signal()
    def ActionInvoked(self) -> "us":
        return [1, "default"]


async def main():
    bus, service = await MessageBus(sys.argv[1]).connect(), Notifications(NAME)
    bus.export("/org/freedesktop/Notifications", service)
    await bus.request_name(NAME)
    print("ready", flush=True)
    while await asyncio.to_thread(sys.stdin.readline):
        service.ActionInvoked()


asyncio.run(main())
