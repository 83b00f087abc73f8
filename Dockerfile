# One image for the desk and its workers. See docs/deployment.md.
FROM python:3.11-slim-bookworm AS build
RUN python -m venv /opt/specdesk
WORKDIR /source
# The pins first: this layer is the slow one, and changes least.
COPY requirements.txt .
RUN /opt/specdesk/bin/pip install --no-cache-dir --requirement requirements.txt
COPY . .
RUN /opt/specdesk/bin/pip install --no-cache-dir --requirement requirements.txt ".[distributed]"

FROM python:3.11-slim-bookworm
RUN useradd --create-home --uid 1000 specdesk && install -d -o specdesk -m 700 /data
COPY --from=build /opt/specdesk /opt/specdesk
ENV PATH=/opt/specdesk/bin:$PATH SPECDESK_HOME=/data PYTHONUNBUFFERED=1
USER 1000
WORKDIR /data
EXPOSE 7860
ENTRYPOINT ["specdesk"]
CMD ["serve", "--host", "0.0.0.0", "--port", "7860"]
