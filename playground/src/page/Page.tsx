import { Header } from "./Header";
import { NoticeList } from "./NoticeList";
import { ProgramPane } from "./ProgramPane";
import { QueryPane } from "./QueryPane";
import { ResultsPane } from "./ResultsPane";

export function Page() {
  return (
    <>
      <Header />
      <NoticeList />
      <main>
        <ProgramPane />
        <QueryPane />
        <ResultsPane />
      </main>
    </>
  );
}
