#include "db/text/Reports.h"

#include "db/text/Printing.h"

namespace hilt::db {
namespace {

constexpr llvm::StringLiteral SelectSweeps = R"sql(
  SELECT sweep.id, name, sweep.started_at, sweep.finished_at,
         count(trial.id) AS trials,
         count(*) FILTER (WHERE status = 'pass') AS passed,
         count(*) FILTER (WHERE status = 'infeasible') AS infeasible,
         count(*) FILTER (WHERE status NOT IN ('pass', 'infeasible')) AS failed,
         count(reused_from) AS reused, file
  FROM sweep LEFT JOIN trial ON trial.sweep = sweep.id
  GROUP BY sweep.id ORDER BY sweep.started_at, sweep.id)sql";

} // namespace

llvm::Error printSweeps(Database &database, Format format,
                        llvm::raw_ostream &os) {
  return printRows(database.getConnection().prepare(SelectSweeps), format, os);
}

llvm::Error printQuery(Database &database, llvm::StringRef sql, Format format,
                       llvm::raw_ostream &os) {
  llvm::Expected<Statement> statement = database.getConnection().prepare(sql);
  if (statement &&
      (!statement->isReadOnly() || statement->getColumnNames().empty()))
    return fail(Status::Invalid,
                "the database is read-only here: expected a query, such as "
                "SELECT * FROM trials");
  return printRows(std::move(statement), format, os);
}

} // namespace hilt::db
